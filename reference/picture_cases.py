"""Writes small picture files, and their pixels as Pillow reads them into expected.npz.

OpenCV must read the same pixels, unless a case says that it differs. Samples of 16 bits are OpenCV's alone, since
Pillow cuts those of colour to 8.

Usage: picture_cases.py FOLDER
"""

import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps

folder = Path(sys.argv[1])
rng = np.random.default_rng(0)
expected: dict[str, Any] = {}
HEIGHT, WIDTH = 6, 9


def noise(mode: str, height: int = HEIGHT) -> Image.Image:
    return Image.frombytes(mode, (WIDTH, height), rng.bytes(4 * WIDTH * height))


def indexed(colours: int, height: int = HEIGHT) -> Image.Image:
    image = Image.frombytes("P", (WIDTH, height), rng.integers(colours, size=WIDTH * height, dtype=np.uint8).tobytes())
    image.putpalette(rng.bytes(3 * colours))
    return image


def by_opencv(name: str, channels: int) -> NDArray[Any]:
    # OpenCV applies the orientation only where it drops alpha.
    flags = cv2.IMREAD_UNCHANGED if channels == 4 else cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
    pixels = np.atleast_3d(np.asarray(cv2.imdecode(np.fromfile(folder / name, np.uint8), flags)))
    return pixels[..., [2, 1, 0, 3][:channels]] if pixels.shape[2] > 1 else pixels


def expect(name: str, mode: str, opencv_within: int | None = 0) -> None:
    with Image.open(folder / name) as image:
        pixels = np.atleast_3d(np.asarray(ImageOps.exif_transpose(image).convert(mode)))
    if opencv_within is not None:
        difference = np.abs(by_opencv(name, pixels.shape[2]).astype(float) - pixels).max()
        assert difference <= opencv_within, f"{name}: OpenCV differs by {difference}"
    expected[name] = pixels


def add(name: str, image: Image.Image, mode: str, opencv_within: int | None = 0, **options: Any) -> None:
    image.save(folder / name, **options)
    expect(name, mode, opencv_within)


def add_deep(name: str, dtype: str, channels: int) -> None:
    pixels = np.frombuffer(rng.bytes(2 * HEIGHT * WIDTH * channels), dtype).reshape(HEIGHT, WIDTH, channels)
    cv2.imwrite(str(folder / name), pixels, [cv2.IMWRITE_TIFF_COMPRESSION, 1] if name.endswith("tif") else [])
    expected[name] = by_opencv(name, channels)


def turned(orientation: int) -> Image.Exif:
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


def swapped_profile() -> bytes:
    """sRGB with red and blue exchanged, so that a reader that applies it is far off."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return bytes(profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ"))


folder.mkdir(parents=True, exist_ok=True)
for ending in "png", "jpg", "bmp", "tif":
    add(f"rgb.{ending}", noise("RGB"), "RGB")
    add(f"grey.{ending}", noise("L"), "L")
for ending in "png", "bmp", "tif":
    add(f"one-bit.{ending}", noise("1"), "L")
for ending in "png", "bmp", "tif", "gif":
    add(f"palette.{ending}", indexed(13), "RGB")
for ending in "png", "jpg", "tif":
    add(f"profile.{ending}", noise("RGB"), "RGB", icc_profile=swapped_profile())
    add(f"turned-6.{ending}", noise("RGB"), "RGB", exif=turned(6))
for orientation in 1, 2, 3, 4, 5, 7, 8:
    add(f"turned-{orientation}.png", noise("RGB"), "RGB", exif=turned(orientation))

add("rgba.png", noise("RGBA"), "RGBA")
add("grey-alpha.png", noise("LA"), "RGBA")
add("palette-alpha.png", indexed(4), "RGBA", transparency=bytes([0, 90, 255, 200]))
add("colour-key.png", indexed(1).convert("RGB").point(lambda _: 7), "RGBA", transparency=(7, 7, 7))
add("progressive.jpg", noise("RGB"), "RGB", progressive=True)
add("profile-rgb.jpg", noise("RGB"), "RGB", keep_rgb=True, icc_profile=swapped_profile())
add("cmyk.jpg", noise("CMYK"), "RGB", 2)
add("cmyk.tif", noise("CMYK"), "RGB", 1)
add("cmyk-jpeg.tif", noise("CMYK"), "RGB", 1, compression="jpeg")
add("rgb-jpeg.tif", noise("RGB"), "RGB", compression="jpeg")
add("ycbcr-jpeg.tif", noise("YCbCr"), "RGB", compression="jpeg")
add("lzw.tif", noise("RGB"), "RGB", compression="tiff_lzw")
add("fax.tif", noise("1"), "L", compression="group4")
add("white-is-zero.tif", noise("L"), "L", tiffinfo={262: 0})
add("float.tif", Image.fromarray(rng.normal(size=(HEIGHT, WIDTH)).astype(np.float32)), "F")
add("int32.tif", noise("I"), "I")
add("interlaced.gif", indexed(13, 17).resize((17, 17)), "RGB")
# OpenCV multiplies a TIFF's colours by alpha.
add("rgba.tif", noise("RGBA"), "RGBA", None)
add_deep("grey16.png", "uint16", 1)
add_deep("rgba16.png", "uint16", 4)
add_deep("rgb16.tif", "uint16", 3)
add_deep("int16.tif", "int16", 1)

# A frame at (2, 1) of a larger canvas. OpenCV gives transparent pixels another colour.
indexed(4).save(folder / "canvas.gif", transparency=2, optimize=False)
gif = bytearray((folder / "canvas.gif").read_bytes())
gif[6], gif[8] = WIDTH + 5, HEIGHT + 3
frame = gif.index(b",\0\0\0\0")
gif[frame + 1], gif[frame + 3] = 2, 1
(folder / "canvas.gif").write_bytes(gif)
expect("canvas.gif", "RGBA", None)

noise("L").save(folder / "refused-restart.jpg", restart_marker_blocks=1)
jpeg = (folder / "refused-restart.jpg").read_bytes()
(folder / "refused-restart.jpg").write_bytes(jpeg.replace(b"\xff\xd0", bytes(40) + b"\xff\xd0"))
noise("RGB").save(folder / "refused-big.tif", big_tiff=True)
noise("LAB").save(folder / "refused-lab.tif")
noise("RGB").save(folder / "refused.webp")
np.savez_compressed(folder / "expected.npz", **expected)
