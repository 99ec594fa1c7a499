"""Finding where the parts of a figure are in its picture."""

import warnings

import numpy as np

MAGENTA = 255, 0, 255, 255


def marked(shape, low=-0.75, high=0.75):
    """It is drawn in the colour of NaN, but for two elements that give its bar a range."""
    field = np.full(shape, np.nan, "float32")
    field[shape[0] // 2, shape[1] // 2 - 1 : shape[1] // 2 + 1] = low, high
    return field


def pixels(figure):
    return figure.render().numpy()


def where(picture, colour=MAGENTA):
    return picture.view("uint32")[..., 0] == np.array(colour, "uint8").view("uint32")[0]


def box(mask):
    """(left, top, width, height) of what is set."""
    x, y = np.flatnonzero(mask.any(0)), np.flatnonzero(mask.any(1))
    return int(x[0]), int(y[0]), int(x[-1] - x[0] + 1), int(y[-1] - y[0] + 1)


def cells(array, rows, columns):
    height, width = array.shape[:2]
    return [
        array[
            height * row // rows : height * (row + 1) // rows,
            width * column // columns : width * (column + 1) // columns,
        ]
        for row in range(rows)
        for column in range(columns)
    ]


def ink(picture):
    return (picture[..., :3] < 110).all(-1) & (np.ptp(picture[..., :3], axis=-1) < 12)


def left_out(figure, folder):
    """The parts that `save` says it had no room for."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.save(folder / "figure.png")
    text = " ".join(str(each.message) for each in caught)
    listed = text.partition("no room for ")[2].partition(";")[0]
    return set(listed.replace(" and ", ", ").split(", ")) - {""}
