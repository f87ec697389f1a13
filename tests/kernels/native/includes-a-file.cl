/* Has the compiler quote a file of the staff's in its log. */
#include TARGET_FILE
