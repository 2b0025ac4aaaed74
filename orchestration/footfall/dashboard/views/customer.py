def show(r, f): pass
