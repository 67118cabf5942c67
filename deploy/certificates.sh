#!/bin/sh
# Issues certificates from a private authority, which it makes on first use.
#   certificates.sh FOLDER server NAME HOST...   for a broker, under each of its names or addresses
#   certificates.sh FOLDER client NAME...        for users; NAME is what the broker's ACL sees
# Keep FOLDER/ca.key off every machine of the fleet. Nothing is overwritten.
# It needs OpenSSL 1.1.1 or later.
set -eu
umask 077

fail() {
  echo "certificates.sh: $1" >&2
  exit 2
}

new_key() {
  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1.key"
}

issue() { # NAME EXTENSIONS
  case $1 in '' | -* | *[!A-Za-z0-9_-]*) fail "a name is letters, digits, hyphens and underscores" ;; esac
  [ ! -e "$1.key" ] || fail "$1.key exists"
  new_key "$1"
  printf '%b\n' basicConstraints=critical,CA:FALSE subjectKeyIdentifier=hash \
    authorityKeyIdentifier=keyid "$2" >"$1.ext"
  openssl req -new -key "$1.key" -subj "/CN=$1" |
    openssl x509 -req -CA ca.crt -CAkey ca.key -set_serial "0x$(openssl rand -hex 16)" \
      -days 825 -extfile "$1.ext" -out "$1.crt"
  rm "$1.ext"
  chmod 644 "$1.crt"
}

case ${2:-}:$# in
  server:[0-3] | client:[0-2]) fail "too few names" ;;
  server:* | client:*) ;;
  *) fail "give FOLDER server NAME HOST..., or FOLDER client NAME..." ;;
esac
mkdir -p "$1"
cd "$1"
kind=$2
shift 2

if [ ! -e ca.crt ]; then
  [ -e ca.key ] || new_key ca
  openssl req -x509 -key ca.key -subj "/CN=Formiga fleet authority" -days 3650 \
    -addext keyUsage=critical,keyCertSign,cRLSign -out ca.crt
  chmod 644 ca.crt
fi

if [ "$kind" = client ]; then
  for name; do issue "$name" extendedKeyUsage=clientAuth; done
else
  name=$1
  shift
  hosts=
  for host; do
    case $host in *:*) type=IP ;; *[!0-9.]*) type=DNS ;; *) type=IP ;; esac
    hosts=${hosts:+$hosts,}$type:$host
  done
  # A broker is also a client: of its hub, or of the other nodes of its cluster.
  issue "$name" "extendedKeyUsage=serverAuth,clientAuth\nsubjectAltName=$hosts"
fi
