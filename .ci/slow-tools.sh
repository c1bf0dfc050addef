# Installs the programs that only test/slow uses. Sourced by .ci/run, after .ci/tools.sh.

# Its test runner takes arguments differently from Node 20's.
from_conda node22 nodejs=22
from_conda gradle gradle

# They check what "bakeoff export" writes.
from_conda harbor python=3.12 uv
.tools/harbor/bin/uv pip install --quiet --python .tools/harbor/bin/python 'harbor==0.26.*' 'swebench==5.0.*'
