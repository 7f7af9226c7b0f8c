#pragma once

#include "store/local/staged_file.h"
