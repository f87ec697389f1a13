/* A worker's share of the cores. */
#pragma once

/* Makes this process give way to others, as far as the system allows. If it allows nothing, they
 * are only slower. Call it before the worker is confined. */
void priority_lower(void);
