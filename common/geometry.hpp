#pragma once

#include <algorithm>

namespace screenhost {

struct Point {
    int x = 0;
    int y = 0;
    bool operator==(const Point&) const = default;
};

struct Size {
    int width = 0;
    int height = 0;
    bool operator==(const Size&) const = default;
};

/// A rectangle from (x0, y0) up to, but not including, (x1, y1).
struct Rect {
    int x0 = 0;
    int y0 = 0;
    int x1 = 0;
    int y1 = 0;
    int width() const { return x1 - x0; }
    int height() const { return y1 - y0; }
    bool empty() const { return x1 <= x0 || y1 <= y0; }
    bool contains(Point point) const {
        return point.x >= x0 && point.x < x1 && point.y >= y0 && point.y < y1;
    }
    Point middle() const { return {(x0 + x1) / 2, (y0 + y1) / 2}; }
    /// Returns the intersection with `other`, which may be empty.
    Rect within(const Rect& other) const {
        return {std::max(x0, other.x0), std::max(y0, other.y0), std::min(x1, other.x1),
                std::min(y1, other.y1)};
    }
    bool operator==(const Rect&) const = default;
};

inline Rect all_of(Size size) {
    return {0, 0, size.width, size.height};
}

}  // namespace screenhost
