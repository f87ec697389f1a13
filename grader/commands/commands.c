#include "grader/commands/commands.h"

#include "grader/commands/grading.h"

const struct command *const course_commands[] = {&init_command, &calibrate_command,
                                                 &handout_command, NULL};

const struct command *const grading_commands[] = {
    &grade_command,  &rank_command,   &show_command,       &regrade_command,
    &attach_command, &choose_command, &slurm_task_command, NULL,
};

const struct command *const export_commands[] = {&export_command, &feedback_command, NULL};

const struct command *const review_commands[] = {&report_command, &similar_command, NULL};

const struct command *const server_commands[] = {
    &serve_command,        &token_add_command,      &token_list_command,   &token_revoke_command,
    &backup_command,       &upload_command,         &link_list_command,    &link_revoke_command,
    &board_freeze_command, &board_unfreeze_command, &board_hide_command,   &board_unhide_command,
    &board_forget_command, &board_readmit_command,  &board_delete_command, NULL,
};

const struct command *const queue_commands[] = {
    &work_command,
    &queue_show_command,
    &queue_pause_command,
    &queue_resume_command,
    &queue_retry_command,
    &queue_drop_command,
    NULL,
};
