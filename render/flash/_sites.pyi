from .plain_sites import Sites as Sites

INSTRUCTION_SET: str
