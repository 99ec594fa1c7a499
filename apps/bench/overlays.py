"""Times detections, camera frames, contours and streamlines, beside their peers.

It needs torch, torchvision, OpenCV, matplotlib and a GPU.

Usage: python apps/bench/overlays.py [--check] [PART...]
"""

from parts import run_parts

if __name__ == "__main__":
    run_parts(__file__, __doc__)
