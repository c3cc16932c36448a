"""The .deb in the build folder, unpacked outside the checkout. tests/playbook installs it for real."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = next((ROOT / "build").glob("screenhost_*.deb"))
SCRATCH = tempfile.TemporaryDirectory(prefix="screenhost-package-")
TREE = Path(SCRATCH.name)
PROGRAM = TREE / "usr/bin/screenhost"
CONFIG = TREE / "etc/screenhost/screenhost.conf"


def run(*command: str | Path, status: int = 0, **variables: str) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("SCREENHOST_")}
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, cwd=TREE, env=env | {"LC_ALL": "C.UTF-8"} | variables)
    assert done.returncode == status, f"{command[0]} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def setUpModule() -> None:
    unittest.addModuleCleanup(SCRATCH.cleanup)
    run("dpkg-deb", "--extract", PACKAGE, TREE)


def settings_in_help() -> dict[str, str]:
    """What --help says between each setting's name and its variable."""
    settings = dict(re.findall(r"^  --([a-z-]+) (.*)\(Env:", run(PROGRAM, "serve", "--help"), re.MULTILINE))
    del settings["config"]
    return settings


class Package(unittest.TestCase):
    def test_lintian_finds_no_error_or_warning(self) -> None:
        run("lintian", "--allow-root", "--fail-on", "error,warning", PACKAGE)

    def test_it_depends_on_libraries_and_programs(self) -> None:
        depends = set(re.findall(r"[a-z][\w.+-]+", run("dpkg-deb", "--field", PACKAGE, "Depends")))
        self.assertLessEqual({"libvirt0", "libvirt-daemon-system", "nftables", "qemu-system-x86"}, depends)

    def test_it_has_every_page_of_the_manual(self) -> None:
        def pages(folder: Path) -> set[str]:
            return {str(page.relative_to(folder)) for page in folder.rglob("*.md")}

        packaged = pages(TREE / "usr/share/doc/screenhost")
        self.assertIn("guides/run-episodes.md", packaged)
        self.assertEqual(packaged, pages(ROOT / "docs"))

    def test_the_config_file_shows_each_setting_with_its_default(self) -> None:
        shown = dict(re.findall(r'^#([a-z-]+) = "?(.*?)"?$', CONFIG.read_text(), re.MULTILINE))
        # CLI11 shows a default after = in Debian 12's version, and in brackets in later ones.
        defaults = {name: "".join(re.findall(r"(?:=| \[)([^\s\]]*)\]? +$", text))
                    for name, text in settings_in_help().items()}
        self.assertEqual(shown, defaults)

    def test_each_line_of_the_config_file_can_be_uncommented(self) -> None:
        text = re.sub(r"^#(?=[a-z])", "", CONFIG.read_text(), flags=re.MULTILINE)
        (TREE / "all.conf").write_text(text.replace("/var/lib/screenhost", str(TREE)))
        run(PROGRAM, "serve", "--check", "--config", TREE / "all.conf")

    def test_the_man_page_has_each_command_and_setting(self) -> None:
        page = run("man", "--local-file", TREE / "usr/share/man/man1/screenhost.1.gz", MANWIDTH="200")
        for words in ["screenhost key create", "screenhost cp from to", *settings_in_help()]:
            self.assertIn(words, page)

    def test_both_shells_complete_commands_flags_and_choices(self) -> None:
        bash = ('. usr/share/bash-completion/completions/screenhost; COMP_WORDS=("$@");'
                'COMP_CWORD=$(($# - 1)); _screenhost; echo "${COMPREPLY[@]}"')
        zsh = ('compadd() { echo ${(M)@:#$PREFIX*} }; words=("$@"); CURRENT=$#; PREFIX=$words[-1];'
               "() { . usr/share/zsh/vendor-completions/_screenhost }")
        for line, offered in [("ima", "image"), ("key re", "revoke"), ("key create --pe", "--permissions"),
                              ("serve --region key --egress n", "none")]:
            for shell, script in ("bash", bash), ("zsh", zsh):
                self.assertEqual(run(shell, "-c", script, shell, "screenhost", *line.split()), offered + "\n")


class Playbook(unittest.TestCase):
    def check(self, **hosts: dict[str, Any]) -> str:
        (TREE / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts}}))
        return run("ansible-playbook", "-i", "hosts.json", ROOT / "tests/install/variables.yml", status=2,
                   ANSIBLE_ROLES_PATH=str(ROOT / "ansible/roles"))

    def test_it_knows_each_setting_and_its_range(self) -> None:
        known = yaml.safe_load((ROOT / "ansible/roles/preflight/vars/main.yml").read_text())
        numbers, settings = known["preflight_number_settings"], settings_in_help()
        self.assertEqual({*numbers, *known["preflight_text_settings"]},
                         set(settings) - {"listen", "public-url", "port-domain", "state", "images"}
                         - {"fleet-address", "fleet-etcd", "fleet-folder", "fleet-name"})
        for name, (least, most) in numbers.items():
            self.assertIn(f"[{least} - {most}]", settings[name], name)

    def test_a_wrong_variable_is_named(self) -> None:
        readme = str(ROOT / "README.md")
        wrong: dict[str, dict[str, Any]] = {
            "screenhost_setings is not a variable": {"screenhost_setings": {}},
            "egress is 'all'": {"screenhost_settings": {"egress": "all"}},
            "max-screens is '0'": {"screenhost_settings": {"max-screens": 0}},
            "has '8.8.8.0/24'": {"screenhost_settings": {"allow-private": "10.1.0.0/16,8.8.8.0/24"}},
            "has '10.0.0.1/8'": {"screenhost_settings": {"allow-private": ["10.0.0.1/8"]}},
            "lacks the default image": {"screenhost_images": []},
            "8 to 1024 characters": {"screenhost_secrets_folder": str(TREE / "secrets")},
            "cannot have 'listen'": {"screenhost_settings": {"listen": "0.0.0.0:1"}},
            "is 'http://a.example'": {"screenhost_public_url": "http://a.example"},
            "70000 is not a port": {"screenhost_open_tcp_ports": [70000]},
            "argument 'screenhost_port'": {"screenhost_port": "http"},
            "'office' needs a recipe": {"screenhost_images": [{"name": "office"}]},
            "has no file 'gone.deb'": {"screenhost_package": "gone.deb"},
            "Set both": {"screenhost_tls_key": readme},
            "is not the key of": {"screenhost_tls_key": readme, "screenhost_tls_certificate": readme},
            "is '*.ports.example'": {"screenhost_port_domain": "*.ports.example"},
            "is '10.0.0.1'": {"screenhost_port_domain": "10.0.0.1"},
            "needs screenhost_port_domain": {"screenhost_port_tls_certificate": readme},
            "does not cover *.ports.example": {
                "screenhost_port_domain": "ports.example", "screenhost_tls_key": str(TREE / "bare.key"),
                "screenhost_tls_certificate": str(TREE / "bare.crt")},
        }
        run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=ports.example",
            "-keyout", "bare.key", "-out", "bare.crt")
        password = TREE / f"secrets/wrong{list(wrong).index('8 to 1024 characters')}/password"
        password.parent.mkdir(parents=True)
        password.write_text("short\n")
        right = {"screenhost_settings": {"history-detail": False, "max-file-bytes": "2GiB", "egress": "none",
                                         "allow-private": ["10.1.0.0/16", "192.168.5.7"]}}
        output = self.check(right=right, **{f"wrong{i}": given for i, given in enumerate(wrong.values())})
        self.assertRegex(output, r"\nright .* failed=0 ")
        for index, message in enumerate(wrong):
            self.assertRegex(output, rf"fatal: \[wrong{index}\b.*{re.escape(message)}")
