/* What some versions of CUDA include by themselves, so that files written for them may lack it.
 * Both compilers read it, and so take the same files. */
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
