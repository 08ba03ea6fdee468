//go:build !purego

#include "textflag.h"

// Both kernels take a vector of columns at a time, and leave it as soon as every
// column in it shares two bits with the set. Registers:
//   DI these columns in the matrix    SI, R8 the set and its end    BX its current word
//   CX first of these columns         R9 n    R10 out    R11 how many were found
//   AX a bit for each of these columns that is still scarce

#define LOAD_ARGUMENTS \
	MOVQ matrix+0(FP), DI;   \
	MOVQ set_base+8(FP), SI; \
	MOVQ set_len+16(FP), R8; \
	SHLQ $4, R8;             \
	ADDQ SI, R8;             \
	MOVQ n+32(FP), R9;       \
	MOVQ out+40(FP), R10;    \
	XORQ R11, R11;           \
	XORQ CX, CX

#define REPORT \
report:                    \
	BSFL AX, DX;           \
	ADDQ CX, DX;           \
	CMPQ DX, R9;           \
	JAE  next;             \
	MOVL DX, (R10)(R11*4); \
	INCQ R11;              \
	LEAL -1(AX), DX;       \
	ANDL DX, AX;           \
	JNZ  report

TEXT ·scarceAVX512(SB), NOSPLIT, $0-56
	LOAD_ARGUMENTS
	MOVL         $2, AX
	VPBROADCASTQ AX, Z2

columns:
	VPXORQ Z0, Z0, Z0
	MOVQ   SI, BX

word:
	MOVQ         8(BX), DX
	VPBROADCASTQ (BX), Z1
	VPANDQ       (DI)(DX*8), Z1, Z1
	VPOPCNTQ     Z1, Z1
	VPADDQ       Z1, Z0, Z0
	VPCMPGTQ     Z0, Z2, K1
	KORTESTB     K1, K1
	JZ           next
	ADDQ         $16, BX
	CMPQ         BX, R8
	JB           word
	KMOVB        K1, AX
	REPORT

next:
	ADDQ $64, DI
	ADDQ $8, CX
	CMPQ CX, R9
	JB   columns
	MOVQ R11, ret+48(FP)
	VZEROUPPER
	RET

// With no population count, Y0 says whether no bit has been shared yet, and Y3
// gathers proof of a second: a bit beside the lowest, or any bit after the first word with one.
TEXT ·scarceAVX2(SB), NOSPLIT, $0-56
	LOAD_ARGUMENTS
	VPXOR    Y4, Y4, Y4
	VPCMPEQQ Y5, Y5, Y5

columns:
	VMOVDQA Y5, Y0
	VPXOR   Y3, Y3, Y3
	MOVQ    SI, BX

word:
	MOVQ         8(BX), DX
	VPBROADCASTQ (BX), Y1
	VPAND        (DI)(DX*8), Y1, Y1
	VPADDQ       Y0, Y1, Y2
	VPAND        Y1, Y2, Y2
	VPOR         Y2, Y3, Y3
	VPCMPEQQ     Y4, Y1, Y1
	VPAND        Y1, Y0, Y0
	VPCMPEQQ     Y4, Y3, Y2
	VMOVMSKPD    Y2, AX
	TESTL        AX, AX
	JZ           next
	ADDQ         $16, BX
	CMPQ         BX, R8
	JB           word
	REPORT

next:
	ADDQ $32, DI
	ADDQ $4, CX
	CMPQ CX, R9
	JB   columns
	MOVQ R11, ret+48(FP)
	VZEROUPPER
	RET
