/* The grader's commands, in the groups that --help shows. Each list ends with NULL. */
#pragma once

#include "harness/base/command.h"

/* Each is defined in the file of its first word. grading.h declares those that measure and score.
 */
extern const struct command init_command, handout_command, export_command, feedback_command,
    report_command, similar_command, serve_command, backup_command, upload_command,
    token_add_command, token_list_command, token_revoke_command, link_list_command,
    link_revoke_command, board_freeze_command, board_unfreeze_command, board_hide_command,
    board_unhide_command, board_forget_command, board_readmit_command, board_delete_command,
    work_command, queue_show_command, queue_pause_command, queue_resume_command,
    queue_retry_command, queue_drop_command;

extern const struct command *const course_commands[];
extern const struct command *const grading_commands[];
extern const struct command *const export_commands[];
extern const struct command *const review_commands[];
extern const struct command *const server_commands[];
extern const struct command *const queue_commands[];
