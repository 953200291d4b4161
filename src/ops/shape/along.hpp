#pragma once

#include "ops/shape/shape.hpp"
