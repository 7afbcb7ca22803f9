BEGIN { FS = "," }
NR == 1 { print $0 ",probability,predicted"; next }
{ p = 1 / (1 + exp(-(t0 + t1 * $1 + t2 * $2))); printf "%s,%.6f,%d\n", $0, p, (p >= 0.5) }
