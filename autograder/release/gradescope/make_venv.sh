#!/usr/bin/env bash
# Makes a virtual environment in the folder given, with a Python that lab.toml and the exact versions both allow.
set -euo pipefail
versions="{{ versions | join(" ") }}"

if command -v apt-get > /dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends libseccomp2
    install_python() { apt-get install -y --no-install-recommends "python$1-venv"; }
elif command -v dnf > /dev/null; then
    dnf install -y libseccomp findutils
    install_python() { dnf install -y "python$1"; }
else
    install_python() { false; }
fi

for version in $versions; do
    if "python$version" -m venv --clear "$1" > /dev/null 2>&1; then
        exit
    elif install_python "$version" && "python$version" -m venv --clear "$1"; then
        exit
    fi
done
echo "This image has none of the Pythons that the lab can use ($versions), and could not install one." >&2
echo "Choose another base image, such as Ubuntu 22.04 for Python 3.10, or change python in lab.toml." >&2
exit 1
