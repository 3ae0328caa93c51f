"""The title, legend and inset laid over a frame."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from zmptrack_ros.view.canvas import Pixels
from zmptrack_ros.view.moment import Moment
from zmptrack_ros.view.scene import POLYGON, REFERENCE, ROBOT, ZMP

INK, FAINT_INK = (35, 40, 52), (110, 117, 132)
LEGEND = {"robot": ROBOT, "reference": REFERENCE, "support polygon": POLYGON, "ZMP and ground force": ZMP}


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(round(size), 1))


def captioned(frame: Pixels, inset: Pixels, title: str, moment: Moment) -> Pixels:
    image, em = Image.fromarray(frame), len(frame) / 36
    draw = ImageDraw.Draw(image)
    draw.text((1.4 * em, em), title, INK, _font(1.45 * em))
    draw.text((1.4 * em, 3 * em), f"{moment.time:.2f} s", FAINT_INK, _font(em))
    draw.text((5.4 * em, 3 * em), f"error {100 * moment.error:.1f} cm", FAINT_INK, _font(em))
    x, y = 1.4 * em, image.height - 1.5 * em
    for label, colour in LEGEND.items():
        draw.rectangle((x, y - 0.3 * em, x + 0.6 * em, y + 0.3 * em), colour)
        draw.text((x + em, y), label, INK, _font(0.9 * em), anchor="lm")
        x += 2.4 * em + draw.textlength(label, _font(0.9 * em))
    left, top, side = image.width - len(inset) - round(em), round(em), len(inset)
    image.paste(Image.fromarray(inset), (left, top))
    draw.rectangle((left, top, left + side, top + side), outline=(186, 192, 204))
    margin = f"ZMP margin {100 * moment.margin:.1f} cm" if np.isfinite(moment.margin) else "no ZMP"
    draw.text((left, top + side + 0.4 * em), margin, FAINT_INK, _font(0.9 * em))
    return np.asarray(image)
