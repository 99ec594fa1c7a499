"""Shows what a detector finds in a photograph, on a GPU if there is one.

Usage: python examples/detector.py FILE.png

It needs torch, timm, transformers and scikit-image, and downloads the model: DETR, by Nicolas
Carion and others. The photograph is by Rachel Michetti, courtesy of Pikolo Espresso Bar, under CC0.
"""

import argparse

import lightwell as lw
import torch
from skimage import data
from transformers import AutoImageProcessor, AutoModelForObjectDetection

MODEL = "facebook/detr-resnet-50"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", help="where to save the picture")
    arguments = parser.parse_args()

    device = "cuda" if torch.cuda.is_available() else "cpu"
    photograph = torch.from_numpy(data.coffee()).to(device)  # type: ignore[no-untyped-call]
    inputs = AutoImageProcessor.from_pretrained(MODEL)(photograph, return_tensors="pt")
    model = AutoModelForObjectDetection.from_pretrained(MODEL).to(device)
    with torch.no_grad():
        found = model(**inputs.to(device))
    # The last class stands for no object.
    scores, classes = found.logits[0].softmax(-1)[:, :-1].max(-1)

    figure = lw.Figure(bare=True)
    figure.image(photograph)
    # All 100 candidates go in as they are: choosing among them here would wait for the GPU.
    figure.boxes(
        found.pred_boxes[0],
        classes,
        scores,
        names=model.config.id2label,
        format="cxcywh",
        threshold=0.9,
        normalized=True,
        text_size=15,
    )
    figure.save(arguments.out)


if __name__ == "__main__":
    main()
