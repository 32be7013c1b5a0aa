from .matrix.theta.value import Theta as Theta
from .matrix.theta.value import lovasz_theta as lovasz_theta
from .matrix.trace import trace_polynomial as trace_polynomial
from .writing import write_certificate as write_certificate
