/* The recorder, compiled. It is carried inside the harness, so that it needs no installing. */
#ifndef PROFILE_RECORDER_IMAGE_H
#define PROFILE_RECORDER_IMAGE_H

#include <stddef.h>

extern const unsigned char recorder_image[];
extern const size_t recorder_image_size; /* 0 if it could not be built */

#endif
