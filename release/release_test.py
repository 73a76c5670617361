"""Installs Weft in each way that the docs describe, and uses it from outside the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "target/package"
VERSION = ElementTree.parse(ROOT / "pom.xml").findtext("{*}properties/{*}revision")
LIBRARIES = {f"weft-{folder}": folder for folder in ("views", "memory", "native-stubs", "images")}
VECTORS = ["--add-modules", "jdk.incubator.vector"]
CLASS_PATH = ["-cp", "target/lib/*", "org.example.outside.Main"]
MODULE_PATH = ["-p", "target/lib", "-m", "org.example.outside/org.example.outside.Main"]


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None, status: int = 0) -> str:
    """Returns all that the command printed."""
    done = subprocess.run(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if done.returncode != status:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def scratch() -> Path:
    return Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="weft release ")))


def repository_without_weft() -> Path:
    """A local Maven repository that links to all of the user's but dev/weft, so that little is downloaded."""
    own, local = Path.home() / ".m2/repository", scratch()
    (local / "dev").mkdir()
    for group in [*own.glob("*"), *own.glob("dev/*")]:
        if group not in (own / "dev", own / "dev/weft"):
            (local / group.relative_to(own)).symlink_to(group)
    return local


def published(repository: Path, library: str, ending: str = ".jar") -> Path:
    return repository / f"dev/weft/{library}/{VERSION}/{library}-{VERSION}{ending}"


def setUpModule() -> None:
    find_jdk = '. tools/cli/src/archive/lib/launcher.sh; set_java_home javac JDK; printf %s "$JAVA_HOME"'
    os.environ["JAVA_HOME"] = run("sh", "-c", find_jdk)
    run("./weft", "package", f"-Dmaven.repo.local={repository_without_weft()}")


class Package(unittest.TestCase):
    def test_it_holds_the_libraries_alone(self) -> None:
        self.assertCountEqual([path.name for path in (PACKAGE / "repository/dev/weft").iterdir()], LIBRARIES)

    def test_the_jars_hold_sources_and_the_licence(self) -> None:
        for library, folder in LIBRARIES.items():
            for ending in ".jar", "-sources.jar":
                jar = zipfile.Path(published(PACKAGE / "repository", library, ending))
                self.assertEqual((jar / "META-INF/LICENSE").read_bytes(), (ROOT / "LICENSE").read_bytes())
            for sources in ROOT / folder / "src/main/java", ROOT / folder / "src/main/c":
                for source in sources.rglob("*.*"):
                    self.assertTrue((jar / source.relative_to(sources).as_posix()).exists(), source)

    def test_javadoc_covers_the_exported_packages_alone(self) -> None:
        for library, folder in LIBRARIES.items():
            exported = re.findall(r"exports ([\w.]+);", (ROOT / folder / "src/main/java/module-info.java").read_text())
            with zipfile.ZipFile(published(PACKAGE / "repository", library, "-javadoc.jar")) as jar:
                documented = re.findall(r"/(\S+)/package-summary.html", "\n".join(jar.namelist()))
            self.assertCountEqual([name.replace("/", ".") for name in documented], exported)

    def test_images_work_on_the_module_path(self) -> None:
        folder = scratch()
        (folder / "pom.xml").write_bytes(published(PACKAGE / "repository", "weft-images", ".pom").read_bytes())
        local = repository_without_weft()
        shutil.copytree(PACKAGE / "repository/dev/weft", local / "dev/weft")
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        options = f"-Dmaven.repo.local={local}", "-DincludeScope=runtime", "-DoutputDirectory=lib"
        run("mvn", "--batch-mode", *options, copy, cwd=folder)
        shutil.copy(published(local, "weft-images"), folder / "lib")
        (folder / "Read.java").write_text(
            "void main(String[] a) throws Exception { IO.println(dev.weft.images.Images.read(Path.of(a[0])).shape()); }"
        )
        java = Path(os.environ["JAVA_HOME"], "bin/java")
        photo = ROOT / "images/src/test/resources/pictures/turned-6.jpg"
        printed = run(java, "-p", "lib", "--add-modules", "dev.weft.images", "Read.java", photo, cwd=folder)
        self.assertIn("[9, 6, 3]", printed)

    def test_the_docs_and_the_template_name_this_version(self) -> None:
        version = re.compile(r"weft[\w.-]*(?:[-:>]|</artifactId>\s*<version>)(\d+\.\d+\.\d+[\w-]*)")
        for file in "README.md", "docs/installing.md", "release/outside/pom.xml":
            named = version.findall((ROOT / file).read_text())
            self.assertLessEqual(set(named), {VERSION}, file)


class OutsideProject(unittest.TestCase):
    def build(self, local: Path, *options: str) -> Path:
        project = Path(shutil.copytree(ROOT / "release/outside", scratch() / "outside"))
        brief = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1"}
        run("mvn", "--batch-mode", f"-Dmaven.repo.local={local}", *options, "package", cwd=project, env=brief)
        jars = [re.sub(r"-\d.*", "", jar.name) for jar in (project / "target/lib").iterdir()]
        used = LIBRARIES.keys() - {"weft-images"}
        self.assertCountEqual(jars, ["outside", *used, "gson", "error_prone_annotations"])
        return project

    def job(self, project: Path, *arguments: str) -> str:
        printed = run(Path(os.environ["JAVA_HOME"], "bin/java"), *arguments, cwd=project)
        self.assertIn("Every element is right, and the largest is 127.0", printed)
        self.assertIn("in module dev.weft.memory" if "-m" in arguments else "in unnamed module", printed)
        return printed

    def assert_works(self, project: Path) -> None:
        for path, module in (CLASS_PATH, "ALL-UNNAMED"), (MODULE_PATH, "dev.weft.stubs"):
            access = f"--enable-native-access={module}"
            with self.subTest(path[0], flags=True):
                printed = self.job(project, *VECTORS, access, *path)
                self.assertIn("native gather with a cast of uint8 to float32", printed)
                self.assertIn("native cast of float32 to float16", printed)
                self.assertEqual(re.findall("WARNING: (.{23})", printed), ["Using incubator modules"])
            with self.subTest(path[0], stubs=False):
                printed = self.job(project, *VECTORS, "-Xlog:class+load:file=loaded::filecount=0", *path)
                self.assertIn("vector cast of uint8 to float32", printed)
                # A plan names its vector kernel before that has run. The generated class shows that it did.
                loaded = (project / "loaded").read_text()
                self.assertTrue(
                    re.search(r"dev\.weft\.memory\.kernel\.copy\.\w+Kernel/0x", loaded), "no generated kernel"
                )
            with self.subTest(path[0], flags=False):
                printed = self.job(project, *path)
                self.assertIn(f"started without {access}", printed)
                self.assertRegex(printed, "WARNING: .* --add-modules jdk.incubator.vector")
                self.assertEqual(printed.count("WARNING"), 1, printed)

    def test_from_the_package(self) -> None:
        repository = shutil.copytree(PACKAGE / "repository", scratch() / "repository")
        self.assert_works(self.build(repository_without_weft(), f"-Dweft.repository={Path(repository).as_uri()}"))

    def test_from_a_clone(self) -> None:
        clone, local = scratch() / "weft", repository_without_weft()
        run("git", "clone", "--depth", "1", ROOT.as_uri(), clone)
        no_java_home = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"}
        run("./weft", "install", f"-Dmaven.repo.local={local}", cwd=clone, env=no_java_home)
        self.assertIn("shallow clone", run("release/check-api", "HEAD~1", cwd=clone, status=1))
        shutil.rmtree(clone)
        self.assert_works(self.build(local))

        with self.subTest("the same bytes from another folder at another time"):
            if run("git", "status", "--porcelain", "--", "pom.xml", *LIBRARIES.values()):
                self.skipTest("the libraries have uncommitted changes, which the clone lacks")
            for library in LIBRARIES:
                for ending in ".jar", ".pom":
                    one, other = (published(place, library, ending) for place in (local, PACKAGE / "repository"))
                    self.assertTrue(one.read_bytes() == other.read_bytes(), f"{one.name} differs")


class Archive(unittest.TestCase):
    """Runs through a link, from a read-only folder with spaces, with neither JAVA_HOME nor Maven nor javac."""

    def setUp(self) -> None:
        unpacked, self.folder, programs = scratch(), scratch(), scratch()
        run("tar", "-xzf", PACKAGE / f"weft-{VERSION}.tar.gz", cwd=unpacked)
        run("chmod", "-R", "a-w", unpacked)
        self.home = unpacked / f"weft-{VERSION}"
        (programs / "weft").symlink_to(self.home / "bin/weft")
        (programs / "java").symlink_to(Path(os.environ["JAVA_HOME"], "bin/java"))
        for name in "cat dirname grep locale mkfifo readlink rm".split():
            (programs / name).symlink_to(str(shutil.which(name)))
        self.environment = {"PATH": str(programs), "HOME": str(self.folder)}

    def weft(self, *arguments: str, status: int = 0) -> str:
        # Root may write anywhere, so look as well.
        before = sorted(self.home.rglob("*"))
        printed = run("weft", *arguments, cwd=self.folder, env=self.environment, status=status)
        self.assertEqual(sorted(self.home.rglob("*")), before)
        return printed

    def test_the_demo(self) -> None:
        self.assertEqual(self.weft("--version"), f"weft {VERSION}\n")
        printed = self.weft("demo")
        self.assertIn("2.248", printed)
        self.assertNotRegex(printed, "WARNING|scalar|pure Java")

    def test_view_and_info(self) -> None:
        header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3)}".ljust(117) + b"\n"
        (self.folder / "größe 1.npy").write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header + b"abcdef")
        self.assertEqual(self.weft("view", "größe 1.npy", "out.npy", "--permute", "1,0"), "")
        self.assertEqual((self.folder / "out.npy").read_bytes()[-6:], b"adbecf")
        self.assertIn("uint8[3, 2]", self.weft("info", "out.npy"))
        self.assertRegex(self.weft("info", "absent.npy", status=1), "^weft: absent.npy.*\n$")

    def test_a_picture(self) -> None:
        photo = ROOT / "images/src/test/resources/pictures/turned-6.jpg"
        self.assertEqual(self.weft("view", str(photo), "small.png", "--resize", "4,5"), "")
        self.assertIn("uint8[4, 5, 3]", self.weft("info", "small.png"))

    def test_a_benchmark(self) -> None:
        workload = '{"id": "tiny", "dtype": "uint8", "shape": [64, 64], "op": "copy", "steps": [["flip", [0]]]}'
        (self.folder / "tiny.jsonl").write_text(workload)
        self.environment["JAVA_OPTS"] = "-Djmh.ignoreLock=true"
        self.weft("bench", "--quick", "--workloads", "tiny.jsonl", "--json", "times.jsonl")
        self.assertRegex((self.folder / "times.jsonl").read_text(), r'"tiny", ?"seconds": ?\d')

    def test_every_bundled_library_has_a_licence(self) -> None:
        table = (self.home / "licenses/README.txt").read_text()
        for jar in (self.home / "lib").glob("*.jar"):
            if not jar.name.startswith("weft-"):
                self.assertIn("\n" + re.sub(r"-\d.*", " ", jar.name), table)
        for text in "../LICENSE", "jmh-core/LICENSE", "commons-math3/NOTICE.txt", "xmpcore.txt":
            self.assertTrue((self.home / "licenses" / text).is_file(), text)


if __name__ == "__main__":
    unittest.main(verbosity=2)
