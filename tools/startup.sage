from cyclotori import *
