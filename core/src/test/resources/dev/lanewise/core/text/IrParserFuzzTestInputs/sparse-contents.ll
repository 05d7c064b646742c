@g = global { [200000000 x i8], i8 } { [200000000 x i8] undef, i8 1 }
