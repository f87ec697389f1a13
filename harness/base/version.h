/* The release that both programs report. The packages read it from here too. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define GEMMGRADE_VERSION "1.1.0"

#endif
