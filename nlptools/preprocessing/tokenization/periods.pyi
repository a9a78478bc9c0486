# For other kernels only: see periods.pxd.
