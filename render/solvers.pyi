# Type checkers cannot follow the packaging, which installs `solvers/` as `render.solvers`.
from solvers import arrays as arrays
from solvers import backends as backends
from solvers import bits as bits
from solvers import blocks as blocks
from solvers import box as box
from solvers import day11 as day11
from solvers import day20 as day20
from solvers import devices as devices
from solvers import life_patterns as life_patterns
from solvers import life_rules as life_rules
from solvers import native as native
from solvers import puzzle_input as puzzle_input
from solvers import random_input as random_input
from solvers import summaries as summaries
from solvers import text as text
