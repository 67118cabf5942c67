#!/bin/sh
# Has Mosquitto save its store after each order and each release, so that a crash loses neither.
#   save.sh PID OPTION...   the broker's process, and the options by which mosquitto_sub reaches it
# It also saves whenever it connects and finds one retained, in case it missed that one.
set -eu

broker=$1
shift
mosquitto_sub "$@" -t 'formiga/+/order' -t 'formiga/+/release/+/current' -F %l |
  while read -r _; do kill -USR1 "$broker"; done
