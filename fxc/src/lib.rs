//! Read, print and assemble the shader model 4 and 5 programs that FXC writes.
