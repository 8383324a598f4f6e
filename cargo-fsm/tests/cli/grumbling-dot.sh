#!/bin/sh
# Stands in for a Graphviz that succeeds, with a warning.
echo 'Warning: no such font' >&2
echo '<svg/>'
