/* The release that both programs report. The packages read it from here too. */
#pragma once

#define GEMMGRADE_VERSION "1.1.0"
