"""The portable wheel, in an environment that has its extra `cpu`. tools/checks/wheel runs this."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

INTEL = f"{sys.prefix}/lib/libintelocl.so"
IMITATION = Path(os.environ["CLFRAME_TEST_PROGRAMS"], "nvidia")

DIGESTS = """
import hashlib, clframe, numpy as np
random = np.random.default_rng(1)
rgb = random.integers(0, 256, (90, 160, 3), np.uint8)
hdr = clframe.view(random.integers(0, 1024, (135, 160), np.uint16) << 6, "p010le", (160, 90),
                   transfer="pq", primaries="bt2020", matrix="bt2020")
print(clframe.default_context().device.platform_name)
for result in (
    clframe.resize(rgb, (101, 57), filter="lanczos"),
    clframe.convert(rgb, format="nv12"),
    clframe.convert(hdr, format="rgb24"),
    clframe.to_tensor([rgb], (64, 64), fit="letterbox")[0],
    clframe.transform(rgb, "a * 1.2f + 16"),
    clframe.histogram(rgb),
):
    print(hashlib.sha256(np.ascontiguousarray(result)).hexdigest())
"""


@pytest.fixture
def python(tmp_path):
    """Runs an interpreter, by default with the system's drivers hidden. Gives what it printed."""

    def run(*arguments, **variables):
        hidden = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": "", "CLFRAME_DEVICE": ""}
        environment = {k: v for k, v in (os.environ | hidden | variables).items() if v}
        done = subprocess.run(
            [sys.executable, *arguments],
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_the_cpu_runtime_gives_the_bytes_of_pocl(python):
    intel, *ours = python("-c", DIGESTS, CLFRAME_DEVICE="cpu").splitlines()
    pocl, *theirs = python("-c", DIGESTS, OCL_ICD_VENDORS="", CLFRAME_DEVICE="pocl").splitlines()
    assert (intel, pocl) == ("Intel(R) OpenCL", "Portable Computing Language")
    assert ours == theirs


def test_each_driver_is_shown_once_with_its_origin(python):
    report = python("-m", "clframe", OCL_ICD_VENDORS="")
    assert report.count(INTEL) == 1
    assert "the program or its environment" in report
    assert report.count("libpocl") == 1
    assert "clframe.libs/libOpenCL" in report.split("libpocl")[1].splitlines()[1]


def test_an_imitation_of_nvidias_driver_is_found(python):
    assert "Imitated GPU [gpu]" in python("-m", "clframe", LD_LIBRARY_PATH=IMITATION)


def test_the_drivers_of_another_kind_of_loader_are_found(python):
    # Intel's package has Khronos's loader. That follows OCL_ICD_FILENAMES, and ours does not.
    named = Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()
    variables = {"LD_LIBRARY_PATH": f"{sys.prefix}/lib", "OCL_ICD_FILENAMES": f"{named}:{INTEL}"}
    report = python("-m", "clframe", **variables)
    assert report.count(f"the system's loader, {sys.prefix}/lib") == 2
    assert report.count(INTEL) == 1
    assert python("-c", DIGESTS, CLFRAME_DEVICE="pocl", **variables).startswith("Portable")


def test_nothing_is_loaded_from_the_working_directory(python, tmp_path):
    needed = subprocess.check_output(["readelf", "-d", INTEL], text=True).splitlines()
    names = [line.split("[")[1].rstrip("]") for line in needed if "NEEDED" in line]
    for name in [*names, "libOpenCL.so.1", "libintelocl.so", "libnvidia-opencl.so.1"]:
        (tmp_path / name).write_text("This would fail to load.")
    report = python("-m", "clframe")
    assert INTEL in report
    assert "Error" not in report


def test_children_get_the_environment_as_it_was(python):
    program = """if True:
        import subprocess, numpy
        before = subprocess.check_output("env")
        import clframe
        clframe.invert(numpy.ones((4, 4), "uint8"))
        print(set(before.splitlines()) ^ set(subprocess.check_output("env").splitlines()))
    """
    splitting = {"LD_LIBRARY_PATH": IMITATION, "IMITATE": "splitting", "OCL_ICD_FILENAMES": "a:b"}
    assert python("-c", program, **splitting) == "set()\n"


@pytest.mark.parametrize("first", ["clframe.list_devices()", "cl.get_platforms()"])
def test_it_works_beside_the_loader_of_pyopencl(python, first):
    program = f"""if True:
        import clframe, numpy as np, pyopencl as cl, pyopencl.array
        {first}
        pocl = next(own for own in cl.get_platforms() if own.name.startswith("Portable"))
        theirs = cl.array.to_device(cl.CommandQueue(cl.Context(pocl.get_devices())), np.ones(4))
        print(clframe.invert(np.ones((4, 4), "uint8"))[0, 0], theirs.get().sum())
        print([own.platform_name for own in clframe.list_devices()].count(pocl.name))
    """
    assert python("-c", program, OCL_ICD_VENDORS="") == "254 4.0\n1\n"
