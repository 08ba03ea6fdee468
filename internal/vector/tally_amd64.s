//go:build !purego

#include "textflag.h"

// Both kernels walk the blocks alike, with these registers:
//   DI table     SI, R8 outer span and its end    R9 first inner span
//   R10 row      R11 bytes of row for a vector    BX, R12 inner span and its end
//   R13 start of the outer span's part of the table
//   AX the vector    CX, DX the row's words and their end

#define LOAD_ARGUMENTS \
	MOVQ table+0(FP), DI;      \
	MOVQ outer_base+8(FP), SI; \
	MOVQ outer_len+16(FP), R8; \
	LEAQ (SI)(R8*8), R8;       \
	MOVQ inner+32(FP), R9;     \
	MOVQ row+40(FP), R10;      \
	MOVQ step+56(FP), R11

#define EACH_VECTOR(outer, inner, vector) \
outer:                     \
	MOVL (SI), R13;        \
	SHLQ $6, R13;          \
	ADDQ DI, R13;          \
	MOVL 4(SI), R12;       \
	LEAQ (R9)(R12*8), R12; \
	MOVQ R9, BX;           \
inner:                     \
	MOVL (BX), AX;         \
	SHLQ $6, AX;           \
	ADDQ R13, AX;          \
	MOVL 4(BX), DX;        \
	LEAQ (R10)(DX*8), DX;  \
	MOVQ R10, CX;          \
vector:

#define NEXT_VECTOR(outer, inner, vector) \
	ADDQ $64, AX; \
	ADDQ R11, CX; \
	CMPQ CX, DX;  \
	JB   vector;  \
	ADDQ $8, BX;  \
	CMPQ BX, R12; \
	JB   inner;   \
	ADDQ $8, SI;  \
	CMPQ SI, R8;  \
	JB   outer

TEXT ·visitAVX512(SB), NOSPLIT, $0-80
	LOAD_ARGUMENTS
	MOVQ      spread+48(FP), AX
	VMOVDQU64 (AX), Z3
	VPXORQ    Z0, Z0, Z0
	MOVQ      clear+64(FP), AX
	KMOVW     AX, K1
	TESTQ     AX, AX
	JNZ       clearOuter

	EACH_VECTOR(countOuter, countInner, countVector)
	VPERMQ   (CX), Z3, Z1
	VPANDQ   (AX), Z1, Z1
	VPOPCNTQ Z1, Z1
	VPADDQ   Z1, Z0, Z0
	NEXT_VECTOR(countOuter, countInner, countVector)
	JMP      done

	EACH_VECTOR(clearOuter, clearInner, clearVector)
	VPERMQ    (CX), Z3, Z1
	VMOVDQU64 (AX), Z2
	VPANDQ.Z  Z2, Z1, K1, Z1
	VPXORQ    Z1, Z2, Z2
	VMOVDQU64 Z2, (AX)
	VPOPCNTQ  Z1, Z1
	VPADDQ    Z1, Z0, Z0
	NEXT_VECTOR(clearOuter, clearInner, clearVector)

done:
	MOVQ      counts+72(FP), AX
	VMOVDQU64 Z0, (AX)
	VZEROUPPER
	RET

// AVX2 has no population count. This is Mula's: look up each half-byte (table
// in Y8, mask in Y9), then sum the bytes of each word (against zero in Y10).
#define ADD_COUNT(x, sum) \
	VPSRLW  $4, x, Y11;   \
	VPAND   Y9, x, x;     \
	VPAND   Y9, Y11, Y11; \
	VPSHUFB x, Y8, x;     \
	VPSHUFB Y11, Y8, Y11; \
	VPADDB  Y11, x, x;    \
	VPSADBW Y10, x, x;    \
	VPADDQ  x, sum, sum

// A vector is two registers. With one lane the second half meets the next four
// words of the row (R14 is 32), and otherwise the same four (R14 is 0).
#define MEET_ROW \
	VPERMD (CX), Y2, Y4;        \
	VPERMD (CX)(R14*1), Y3, Y5; \
	VPAND  (AX), Y4, Y4;        \
	VPAND  32(AX), Y5, Y5

TEXT ·visitAVX2(SB), NOSPLIT, $0-88
	LOAD_ARGUMENTS
	MOVQ           R11, R14
	SHRQ           $6, R14
	SHLQ           $5, R14
	MOVQ           spread+48(FP), AX
	VMOVDQU        (AX), Y2
	VMOVDQU        32(AX), Y3
	MOVQ           masks+80(FP), AX
	VMOVDQU        (AX), Y6
	VMOVDQU        32(AX), Y7
	VBROADCASTI128 halfBytes<>(SB), Y8
	VPBROADCASTB   halfBytes<>+16(SB), Y9
	VPXOR          Y10, Y10, Y10
	VPXOR          Y0, Y0, Y0
	VPXOR          Y1, Y1, Y1
	CMPQ           clear+64(FP), $0
	JNE            clearOuter

	EACH_VECTOR(countOuter, countInner, countVector)
	MEET_ROW
	ADD_COUNT(Y4, Y0)
	ADD_COUNT(Y5, Y1)
	NEXT_VECTOR(countOuter, countInner, countVector)
	JMP done

	EACH_VECTOR(clearOuter, clearInner, clearVector)
	MEET_ROW
	VPAND   Y6, Y4, Y4
	VPAND   Y7, Y5, Y5
	VPXOR   (AX), Y4, Y12
	VPXOR   32(AX), Y5, Y13
	VMOVDQU Y12, (AX)
	VMOVDQU Y13, 32(AX)
	ADD_COUNT(Y4, Y0)
	ADD_COUNT(Y5, Y1)
	NEXT_VECTOR(clearOuter, clearInner, clearVector)

done:
	MOVQ    counts+72(FP), AX
	VMOVDQU Y0, (AX)
	VMOVDQU Y1, 32(AX)
	VZEROUPPER
	RET

DATA  halfBytes<>+0(SB)/8, $0x0302020102010100
DATA  halfBytes<>+8(SB)/8, $0x0403030203020201
DATA  halfBytes<>+16(SB)/1, $0x0f
GLOBL halfBytes<>(SB), RODATA|NOPTR, $17
