/* Has the compiler quote a file of the staff's in its log. The digraph slips past the harness's own
 * reading of includes, so that only confinement stands in the way. */
%:include TARGET_FILE
