"""Samples to pixels: the ruled floor, light and soft shadows."""

import math
from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats, Ints
from zmptrack_ros.numerics.jit import inline, kernel
from zmptrack_ros.view.raster import Triple, dot, row_of

SAMPLES = 2  # along each side of a pixel
SKY, FLOOR, RULE = (250.0, 251.0, 253.0), (229.0, 232.0, 238.0), (186.0, 192.0, 204.0)
RULE_SPACING, RULE_WIDTH = 0.5, 0.008  # m
FAR = 100.0  # reaches, at which the floor has become sky
SHADOW = 0.26  # the share of the floor's light that a shadow takes
SHADOW_BIAS = 0.025  # m


class Sun(NamedTuple):
    direction: Floats  # to the sun
    projection: Floats
    nearness: np.ndarray  # of what casts shadows, as `rasterise` leaves it


@inline
def _apply(matrix: Floats, point: Triple) -> Triple:
    return (
        dot(row_of(matrix, 0), point) + matrix[0, 3],
        dot(row_of(matrix, 1), point) + matrix[1, 3],
        dot(row_of(matrix, 2), point) + matrix[2, 3],
    )


@inline
def _unit(vector: Triple) -> Triple:
    scale = 1.0 / math.sqrt(dot(vector, vector) + 1e-30)
    return scale * vector[0], scale * vector[1], scale * vector[2]


@inline
def _sunlit(sun: Sun, point: Triple) -> float:
    """The share of the sun that a point sees, over a tent of 4 × 4 samples."""
    x, y, depth = _apply(sun.projection, point)
    x, y, near = x / depth - 0.5, y / depth - 0.5, 1.0 / (depth - SHADOW_BIAS)
    if not (depth > 0 and 1 <= x < sun.nearness.shape[1] - 2 and 1 <= y < sun.nearness.shape[0] - 2):
        return 1.0
    hidden = 0.0
    for row in range(int(y) - 1, int(y) + 3):
        for column in range(int(x) - 1, int(x) + 3):
            if sun.nearness[row, column] > near:
                hidden += (2 - abs(row - y)) * (2 - abs(column - x))
    return 1.0 - hidden / 16


@inline
def _ruled(place: float, footprint: float) -> float:
    """How much of a pixel that spans `footprint` metres lies on a line."""
    gap = abs(place - RULE_SPACING * np.floor(place / RULE_SPACING + 0.5))
    width = max(footprint, RULE_WIDTH)
    return min(max((width / 2 - gap) / footprint + 0.5, 0.0), 1.0) * RULE_WIDTH / width


@kernel
def paint_floor(rays: Floats, centre: Floats, reach: float, sun: Sun, image: np.ndarray) -> None:
    """The plane z = 0, fading into the sky some `reach` metres from `centre`."""
    for row in range(image.shape[0]):  # the horizon is level, so a row has one depth
        pixel = 0.5, row + 0.5, 1.0
        ray = dot(row_of(rays, 0), pixel), dot(row_of(rays, 1), pixel), dot(row_of(rays, 2), pixel)
        depth = -rays[2, 3] / ray[2] if ray[2] < 0 else FAR * reach
        start_x, start_y, _ = _apply(rays, (pixel[0] * depth, pixel[1] * depth, depth))
        step_x, step_y, tilt = depth * rays[0, 0], depth * rays[1, 0], rays[2, 1] / min(ray[2], -1e-9)
        span_x = abs(step_x) + depth * abs(rays[0, 1] - tilt * ray[0]) + 1e-9
        span_y = abs(step_y) + depth * abs(rays[1, 1] - tilt * ray[1]) + 1e-9
        middle_x, middle_y, fade = centre[0], centre[1], 1.0 / reach**2
        for column in range(image.shape[1]):
            x, y = start_x + column * step_x, start_y + column * step_y
            away = ((x - middle_x) ** 2 + (y - middle_y) ** 2) * fade
            clear, rule = 1.0 / (1.0 + away * away), max(_ruled(x, span_x), _ruled(y, span_y))
            for channel in range(3):
                ground = FLOOR[channel] + rule * (RULE[channel] - FLOOR[channel])
                image[row, column, channel] = SKY[channel] + clear * (ground - SKY[channel])
        for column in range(image.shape[1] if ray[2] < 0 else 0):
            lit = _sunlit(sun, (start_x + column * step_x, start_y + column * step_y, 0.0))
            if lit < 1.0:
                for channel in range(3):
                    image[row, column, channel] *= 1.0 - SHADOW * (1.0 - lit)


@inline
def _light(sun: Sun, rays: Floats, point: Triple, normal: Triple) -> tuple[float, float]:
    """The diffuse light and the highlight."""
    view = _unit((rays[0, 3] - point[0], rays[1, 3] - point[1], rays[2, 3] - point[2]))
    to_sun = sun.direction[0], sun.direction[1], sun.direction[2]
    direct = max(dot(normal, to_sun), 0.0)
    lift = SHADOW_BIAS * (1.0 - direct)  # a grazed surface would otherwise shadow itself
    direct *= _sunlit(sun, (point[0] + lift * normal[0], point[1] + lift * normal[1], point[2] + lift * normal[2]))
    gloss = max(dot(normal, _unit((view[0] + to_sun[0], view[1] + to_sun[1], view[2] + to_sun[2]))), 0.0) ** 32
    return 0.5 + 0.08 * normal[2] + 0.22 * abs(dot(normal, view)) + 0.32 * direct, 60.0 * gloss * direct


@kernel
def paint_parts(
    rays: Floats,
    sun: Sun,
    colours: Floats,
    opacity: float,
    nearness: np.ndarray,
    surface: np.ndarray,
    bounds: Ints,
    image: np.ndarray,
) -> None:
    """Light what `rasterise` left, lay it over the image, and wipe it. `rays` are the samples'."""
    for row in range(bounds[0] // SAMPLES, -(-bounds[1] // SAMPLES)):
        for column in range(bounds[2] // SAMPLES, -(-bounds[3] // SAMPLES)):
            red, green, blue, covered = 0.0, 0.0, 0.0, 0
            for y in range(SAMPLES * row, SAMPLES * (row + 1)):
                for x in range(SAMPLES * column, SAMPLES * (column + 1)):
                    if nearness[y, x] == 0:
                        continue
                    depth, nearness[y, x] = 1.0 / nearness[y, x], 0
                    normal = _unit((surface[y, x, 0], surface[y, x, 1], surface[y, x, 2]))
                    point = _apply(rays, ((x + 0.5) * depth, (y + 0.5) * depth, depth))
                    light, gloss = _light(sun, rays, point, normal)
                    r, g, b = row_of(colours, int(surface[y, x, 3]))
                    red, green, blue = red + light * r + gloss, green + light * g + gloss, blue + light * b + gloss
                    covered += 1
            if covered:
                share, sums = opacity / SAMPLES**2, (red, green, blue)
                for channel in range(3):
                    mixed = (1.0 - share * covered) * image[row, column, channel] + share * sums[channel]
                    image[row, column, channel] = min(mixed, 255.0)
