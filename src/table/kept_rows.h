#pragma once

#include "table/row_set.h"
