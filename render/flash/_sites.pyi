from .plain_sites import Sites as Sites
