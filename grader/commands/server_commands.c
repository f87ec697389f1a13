#include "grader/commands/commands.h"

extern const struct command serve_command, upload_command, backup_command;
extern const struct command token_add_command, token_list_command, token_revoke_command;
extern const struct command link_list_command, link_revoke_command;
extern const struct command board_freeze_command, board_unfreeze_command, board_hide_command,
    board_unhide_command, board_forget_command, board_readmit_command, board_delete_command;

const struct command *const server_commands[] = {
    &serve_command,        &token_add_command,      &token_list_command,   &token_revoke_command,
    &backup_command,       &upload_command,         &link_list_command,    &link_revoke_command,
    &board_freeze_command, &board_unfreeze_command, &board_hide_command,   &board_unhide_command,
    &board_forget_command, &board_readmit_command,  &board_delete_command, NULL,
};
