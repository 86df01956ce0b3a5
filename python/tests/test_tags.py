"""Descriptions, and the tags of results and of `out`."""

import pickle

import av
import numpy as np
import pytest

import clframe
from clframe import Frame, FrameDesc

RED = np.full((8, 8, 3), (200, 60, 60), np.uint8)
SDR = FrameDesc("yuv444p", 8, 8)
DEEP = FrameDesc("yuv444p10le", 8, 8)
KINDS = {
    "Frame": Frame,
    "View": lambda desc: clframe.view(Frame(desc).numpy(), desc.format),
    "Picture": lambda desc: Frame(desc).numpy(),
}


def gray(code: int, **tags: object) -> clframe.View:
    planes = np.full((3, 8, 8), 512, np.uint16)
    planes[0] = code
    return clframe.view(planes, "yuv444p10le", **tags)


def shown(source: object) -> int:
    """Its first sample as 8-bit RGB."""
    return int(np.asarray(clframe.convert(source, "rgb24")).flat[0])


def test_descriptions_are_equal_by_meaning():
    plain = FrameDesc("nv12", 8, 8)
    for same in (
        FrameDesc("nv12", 8, 8, range="limited"),
        FrameDesc("nv12", 8, 8, came_as=(1, 2, 2)),
    ):
        assert (same, hash(same)) == (plain, hash(plain))
    assert FrameDesc("rgb24", 8, 8, matrix="bt601", siting="center") == FrameDesc("rgb24", 8, 8)
    for other in {"scan": "top_first"}, {"orientation": "transpose"}, {"came_as": (2, 9, 2)}:
        desc = FrameDesc("nv12", 8, 8, **other)
        assert desc != plain
        assert repr(pickle.loads(pickle.dumps(desc))) == repr(desc)
        assert eval(repr(desc)) == desc
    assert FrameDesc("nv12", 8, 4, orientation="rotate_90").upright() == FrameDesc("nv12", 4, 8)


def test_equal_descriptions_do_not_share_results():
    for number in 5, 6:
        frame = av.VideoFrame(8, 8, "yuv420p")
        frame.colorspace = number
        assert clframe.to_av(clframe.resize(frame, (4, 4))).colorspace == number
    for matrix, code in ("bt709", 90), ("bt601", 102):
        out = clframe.view(np.empty((8, 8), np.uint8), matrix=matrix)
        assert clframe.copy(clframe.convert(RED, out=out))[0, 0] == code


def test_a_stored_description_of_ten_members_loads():
    stored = (
        b"cclframe\nFrameDesc\n(Vp010le\nI8\nI4\nI1\nVbt2020\nNVleft\nVpq\nVbt2020\nF600.0\ntR."
    )
    assert pickle.loads(stored) == FrameDesc("p010le", 8, 4, primaries="bt2020").with_tags(
        transfer="pq", peak_nits=600
    )


def test_none_takes_a_tag_away():
    desc = FrameDesc("nv12", 8, 8, range="full", primaries="p3", came_as=(2, 9, 12))
    assert desc.with_tags(range=None, transfer=None, primaries=None) == FrameDesc("nv12", 8, 8)


def test_hdr_becomes_sdr_for_screens_and_models():
    white = gray(573, transfer="pq")
    assert shown(white) == 229
    assert clframe.to_tensor(white, (4, 4))[0] * 255 == pytest.approx(229, abs=0.6)
    assert clframe.resize(white, (4, 4)).desc.transfer == "pq"
    assert clframe.warp(white, np.eye(3), format="rgb24", tone_map="clip").min() >= 254
    positions = np.full((2, 2, 2), 4, np.float32)
    assert (clframe.remap(white, positions, transfer="bt709").desc.transfer) == "bt709"


def test_gray_of_rgb_is_pillows():
    assert clframe.convert(RED, "gray")[0, 0] == 102
    assert clframe.convert(RED, out=np.empty((8, 8), np.uint8))[0, 0] == 102


@pytest.mark.parametrize("kind", KINDS)
def test_a_keyword_may_not_contradict_out(gap, kind):
    out = KINDS[kind](SDR)
    for keyword in {"matrix": "bt601"}, {"range": "full"}, {"orientation": "rotate_90"}:
        with pytest.raises(ValueError, match=r"contradicts out.*drop the keyword"):
            clframe.convert(RED, out=out, **keyword)
    with pytest.raises(ValueError, match="out is yuv444p, and not gbrp"):
        clframe.convert(RED, "gbrp", out=out)
    clframe.convert(RED, out=out, matrix="bt709", range="limited")
    assert gap(clframe.convert(out, "rgb24"), RED) <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_an_out_that_names_no_light_tells_what_it_got(kind):
    out = KINDS[kind](DEEP)
    clframe.convert(gray(573, transfer="pq", peak_nits=1000), out=out)
    assert (out.desc.transfer, out.desc.peak_nits, shown(out)) == ("pq", 1000, 229)
    clframe.convert(gray(573, transfer="pq"), transfer="bt709", out=out)
    assert (out.desc.transfer, out.desc.primaries) == ("bt709", "bt709")
    wanted = clframe.convert(gray(573, transfer="pq"), transfer="bt709", matrix="bt709")
    assert np.array_equal(clframe.copy(out), wanted)
    clframe.copy(gray(700, transfer="hlg", matrix="bt709"), out=out)
    assert out.desc.transfer == "hlg"
    with pytest.raises(ValueError, match="size"):
        clframe.convert(RED[:4], transfer="pq", out=out)
    assert out.desc.transfer == "hlg"
    clframe.convert(gray(573), out=out)
    assert out.desc == DEEP


@pytest.mark.parametrize("kind", ["Frame", "Picture"])
def test_views_share_the_light_that_was_written(kind):
    batch = KINDS[kind](FrameDesc("yuv444p10le", 8, 8, count=2))
    first = batch[0]
    clframe.convert([gray(573, transfer="pq"), gray(940, transfer="bt709")], out=list(batch))
    assert batch.desc.transfer == first.desc.transfer == "pq"
    assert (np.asarray(batch)[:, 0] == 573).all()


def test_a_named_light_is_converted_to_or_refused():
    pq = Frame(FrameDesc("yuv444p10le", 8, 8).with_tags(transfer="pq"))
    white = np.full((8, 8, 3), 255, np.uint8)
    assert clframe.convert(white, out=pq).numpy()[0, 0, 0] == 573
    with pytest.raises(ValueError, match="transfer"):
        clframe.upload(gray(940, transfer="srgb", matrix="bt2020"), out=pq)


def test_a_lower_peak_is_in_the_tags():
    bright = gray(855, transfer="pq", peak_nits=4000)
    for out in None, Frame(DEEP):
        dimmed = clframe.convert(bright, destination_peak_nits=600, out=out)
        assert dimmed.desc.peak_nits == 600
        assert np.asarray(dimmed)[0].max() <= 675
    with pytest.raises(ValueError, match="destination_peak_nits=600 contradicts out"):
        clframe.convert(bright, destination_peak_nits=600, out=Frame(bright.desc))
    assert clframe.convert(bright, source_peak_nits=5000).desc.peak_nits == 5000


def test_transfers_leave_true_tags():
    with pytest.raises(ValueError, match="matrix"):
        clframe.download(Frame(SDR.with_tags(matrix="bt601")), out=Frame(SDR).numpy())
    frame = clframe.upload(gray(573, transfer="pq", matrix="bt709"), out=Frame(DEEP))
    picture = clframe.download(frame, out=Frame(DEEP).numpy())
    assert (
        picture.desc
        == frame.desc
        == frame.numpy().desc
        == DEEP.with_tags(transfer="pq", matrix="bt709")
    )
    assert frame.plane(0).desc.transfer == frame.crop((0, 0, 4, 4)).desc.transfer == "pq"


def test_a_pipelines_outputs_have_true_tags():
    def work(frame):
        clframe.convert(frame.source, out=frame.destination)

    with clframe.Pipeline(work, DEEP) as pipeline:
        sources = [gray(573, transfer=transfer) for transfer in ("pq", None, "hlg")]
        outputs = list(pipeline.map(sources))
    assert [own.picture.desc.transfer for own in outputs] == ["pq", None, "hlg"]


def test_the_keywords_for_orientation(noise, gap):
    image = noise(12, 20, 3)
    turned = clframe.view(image, orientation="rotate_90")
    upright = np.rot90(image, -1)
    assert np.array_equal(clframe.convert(image, in_orientation="rotate_90"), upright)
    assert np.array_equal(clframe.convert(upright, orientation="rotate_90"), image)
    assert np.array_equal(clframe.warp(turned, np.eye(3)), upright)
    assert clframe.invert(turned).desc.orientation == "rotate_90"
    assert clframe.describe(clframe.flip(turned)).orientation == "upright"
    window = clframe.center_crop(turned.desc, 6, (6, 5))
    wanted = clframe.resize(upright, (6, 5), window=clframe.center_crop((12, 20), 6, (6, 5)))
    assert gap(clframe.resize(turned, (6, 5), window=window), wanted) <= 1
    _, (placement,) = clframe.to_tensor(turned, (6, 10))
    assert placement.frame_point((0, 0)) == pytest.approx((0, 12))
    assert placement.window((0, 0, 20, 6)) == pytest.approx((3, 0, 3, 10))


def test_the_keywords_for_scan():
    fields = np.zeros((8, 8), np.uint8)
    fields[1::2] = 200
    assert (clframe.convert(fields, in_scan="bottom_first", scan="progressive") == 200).all()
    assert (clframe.deinterlace(fields, in_scan="bottom_first") == 200).all()
    assert (clframe.warp(fields, np.eye(3), in_scan="top_first") == 0).all()
    small = clframe.resize(fields, (4, 4), in_scan="top_first")
    assert (small.desc.scan, small[:, 0].tolist()) == ("top_first", [0, 200, 0, 200])
    assert clframe.flip(small).desc.scan == "bottom_first"
