; include: c_family
