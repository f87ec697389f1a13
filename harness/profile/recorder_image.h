/* The recorder, compiled. It is carried inside the harness, so that it needs no installing. */
#pragma once

#include <stddef.h>

extern const unsigned char recorder_image[];
extern const size_t recorder_image_size; /* 0 if it could not be built */
