# The version of the library, which is that of the whole project.
set(STRIDEWISE_VERSION 0.1.0)
