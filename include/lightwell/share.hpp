#pragma once

#include <lightwell/core/counters.hpp>
#include <lightwell/gl/context.hpp>
#include <lightwell/share/buffer.hpp>
#include <lightwell/share/ring.hpp>
#include <lightwell/share/route.hpp>
#include <lightwell/share/rules.hpp>
