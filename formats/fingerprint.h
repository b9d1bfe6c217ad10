/* A short string that the writers store in a PNG or EXR file, to tell later what it was made from. */
#pragma once

#include <stdbool.h>

/* The keyword of the PNG's tEXt chunk, and the name of the EXR's string attribute. */
#define FINGERPRINT_KEY "taa:fingerprint"

/* Whether the file is there, holds this fingerprint and is not cut short. Reads only its two ends. */
bool fingerprint_matches(const char *path, const char *fingerprint);
