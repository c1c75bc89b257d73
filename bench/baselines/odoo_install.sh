#!/bin/bash
# Unpacks Debian sid's odoo-19 into the given folder, without installing it, and gives it a virtualenv.
set -euo pipefail
home=$1
mkdir -p "$home"/apt/{lists/partial,parts}
cd "$home/apt"

mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sid.list
private=(-qq -o Dir::Etc::sourcelist="$PWD/sid.list" -o Dir::Etc::sourceparts="$PWD/parts"
    -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD")
apt-get "${private[@]}" update
apt-get "${private[@]}" download odoo-19
dpkg-deb -x odoo-19_*.deb "$home/deb"

cd "$home"
rm -r apt
python3 -m venv venv
venv/bin/pip -q install asn1crypto babel cbor2 chardet 'cryptography<43' 'pyopenssl==24.1.0' docutils \
    freezegun geoip2 jinja2 beautifulsoup4 'lxml==5.2.1' lxml-html-clean num2words openpyxl passlib \
    'pillow<11' polib psutil psycopg2-binary 'pypdf==5.4.0' 'python-dateutil<3' python-stdnum pytz qrcode \
    reportlab requests rjsmin 'urllib3==2.0.7' vobject 'werkzeug==3.0.1' xlrd xlsxwriter xlwt zeep \
    'setuptools<80'
touch ready
