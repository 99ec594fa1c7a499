"""Trains a small CNN on handwritten digits, and shows the run on a board.

Usage: python examples/training.py [--steps N] [--out FILE.png]

It needs torch and scikit-learn, which has the data: "Optical Recognition of Handwritten Digits" by
E. Alpaydin and C. Kaynak, from the UCI Machine Learning Repository, under CC BY 4.0.
"""

import argparse

import lightwell as lw
import torch
from sklearn.datasets import load_digits
from torch import nn

DIGITS = [str(digit) for digit in range(10)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--out", help="opens no view, and saves the last step here")
    arguments = parser.parse_args()

    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    digits = load_digits()
    images = torch.tensor(digits.images[:, None] / 16, dtype=torch.float32, device=device)
    labels = torch.tensor(digits.target, device=device)
    known, unseen = torch.randperm(len(images), device=device).split([1200, len(images) - 1200])
    body = nn.Sequential(
        *(nn.Conv2d(1, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 16, 3, stride=2, padding=1)),
        *(nn.ReLU(), nn.Flatten(), nn.Linear(256, 32), nn.ReLU(), nn.Linear(32, 2)),
    )
    model = nn.Sequential(body, nn.Linear(2, 10)).to(device)
    optimizer = torch.optim.Adam(model.parameters())

    board = lw.Board("Digits", where=None if arguments.out else "auto")
    rate = board.slider("rate", 1e-5, 1e-1, 3e-3, log=True)
    board.add("training", panel="loss", smooth=0.9)
    board.add("unseen", panel="loss")
    board["loss"].set_yscale("log")
    board["accuracy"].limits(y=(0, 1))
    board.add("embedding", "scatter", classes=DIGITS, size=4)
    board.add("weights", "image", cmap="RdBu", norm="symmetric")
    board["weights"].set_aspect("auto")
    board.add("gradients", "histogram", percentiles=(1, 99))

    for step in range(arguments.steps):
        chosen = known[torch.randint(len(known), (64,), device=device)]
        batch = images[chosen] + 0.05 * torch.randn_like(images[chosen])
        loss = nn.functional.cross_entropy(model(batch), labels[chosen])
        optimizer.param_groups[0]["lr"] = rate.value
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

        is_last = step == arguments.steps - 1
        weights = body[5].weight
        board.update(
            step=step,
            now=is_last,
            training=loss,
            batch=batch,
            weights=weights,
            gradients=weights.grad,
        )
        if step % 10 == 0 or is_last:
            with torch.no_grad():
                places = body(images[unseen])
                scores = model[1](places)
            board.update(
                step=step,
                now=is_last,
                unseen=nn.functional.cross_entropy(scores, labels[unseen]),
                accuracy=(scores.argmax(1) == labels[unseen]).float().mean(),
                embedding={"x": places, "c": labels[unseen]},
            )

    if arguments.out:
        board.figure.save(arguments.out)
    board.wait()


if __name__ == "__main__":
    main()
