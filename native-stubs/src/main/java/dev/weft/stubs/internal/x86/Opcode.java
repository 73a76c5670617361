package dev.weft.stubs.internal.x86;

/**
 * The vector instructions, by Intel's names. Each has its mandatory prefix, its opcode map, its byte, and the W bit of its EVEX
 * form, which is set for elements of 64 bits.
 */
enum Opcode {
    VMOVUPS(0x00, 1, 0x10, 0),
    VMOVUPS_STORE(0x00, 1, 0x11, 0),
    VMOVNTPS(0x00, 1, 0x2B, 0),
    VMOVQ_STORE(0x66, 1, 0xD6, 1),
    VPBROADCASTB(0x66, 2, 0x78, 0),
    VPBROADCASTW(0x66, 2, 0x79, 0),
    VPBROADCASTD(0x66, 2, 0x58, 0),
    VPBROADCASTQ(0x66, 2, 0x59, 1),
    VPINSRB(0x66, 3, 0x20, 0),
    VPINSRW(0x66, 1, 0xC4, 0),
    VPINSRD(0x66, 3, 0x22, 0),
    VINSERTI128(0x66, 3, 0x38, 0),
    VINSERTI32X8(0x66, 3, 0x3A, 0),

    VPMOVSXBD(0x66, 2, 0x21, 0),
    VPMOVSXWD(0x66, 2, 0x23, 0),
    VPMOVSXDQ(0x66, 2, 0x25, 0),
    VPMOVZXBD(0x66, 2, 0x31, 0),
    VPMOVZXWD(0x66, 2, 0x33, 0),
    VPMOVZXDQ(0x66, 2, 0x35, 0),
    VCVTDQ2PS(0x00, 1, 0x5B, 0),
    VCVTDQ2PD(0xF3, 1, 0xE6, 0),
    VCVTTPS2DQ(0xF3, 1, 0x5B, 0),
    VCVTTPD2DQ(0x66, 1, 0xE6, 1),
    VCVTPS2PD(0x00, 1, 0x5A, 0),
    VCVTPD2PS(0x66, 1, 0x5A, 1),
    VCVTPH2PS(0x66, 2, 0x13, 0),
    VCVTPS2PH(0x66, 3, 0x1D, 0),

    VPADDD(0x66, 1, 0xFE, 0),
    VPADDQ(0x66, 1, 0xD4, 1),
    VPSUBD(0x66, 1, 0xFA, 0),
    VPSUBQ(0x66, 1, 0xFB, 1),
    VPMULLD(0x66, 2, 0x40, 0),
    VPMULUDQ(0x66, 1, 0xF4, 1),
    VPMINSD(0x66, 2, 0x39, 0),
    VPMINUD(0x66, 2, 0x3B, 0),
    VPMAXSD(0x66, 2, 0x3D, 0),
    VPAND(0x66, 1, 0xDB, 0),
    VPOR(0x66, 1, 0xEB, 0),
    VPXOR(0x66, 1, 0xEF, 0),
    VPSLLVD(0x66, 2, 0x47, 0),
    VPSLLVQ(0x66, 2, 0x47, 1),
    VPSRLVD(0x66, 2, 0x45, 0),
    VPSRLVQ(0x66, 2, 0x45, 1),
    VPSRAVD(0x66, 2, 0x46, 0),

    VADDPS(0x00, 1, 0x58, 0),
    VADDPD(0x66, 1, 0x58, 1),
    VSUBPS(0x00, 1, 0x5C, 0),
    VSUBPD(0x66, 1, 0x5C, 1),
    VMULPS(0x00, 1, 0x59, 0),
    VMULPD(0x66, 1, 0x59, 1),
    VDIVPS(0x00, 1, 0x5E, 0),
    VDIVPD(0x66, 1, 0x5E, 1),
    VMINPS(0x00, 1, 0x5D, 0),
    VMINPD(0x66, 1, 0x5D, 1),
    VMAXPS(0x00, 1, 0x5F, 0),
    VMAXPD(0x66, 1, 0x5F, 1),
    VSQRTPS(0x00, 1, 0x51, 0),
    VSQRTPD(0x66, 1, 0x51, 1),
    VROUNDPS(0x66, 3, 0x08, 0),
    VROUNDPD(0x66, 3, 0x09, 1),

    VPCMPEQD(0x66, 1, 0x76, 0),
    VPCMPEQQ(0x66, 2, 0x29, 1),
    VPCMPGTD(0x66, 1, 0x66, 0),
    VPCMPGTQ(0x66, 2, 0x37, 1),
    VCMPPS(0x00, 1, 0xC2, 0),
    VCMPPD(0x66, 1, 0xC2, 1),
    VBLENDVPS(0x66, 3, 0x4A, 0),
    VPBLENDMD(0x66, 2, 0x64, 0),
    VPBLENDMQ(0x66, 2, 0x64, 1),
    VPMOVM2D(0xF3, 2, 0x38, 0),
    VPMOVM2Q(0xF3, 2, 0x38, 1),
    VPMOVD2M(0xF3, 2, 0x39, 0),

    VPERMD(0x66, 2, 0x36, 0),
    VPERMB(0x66, 2, 0x8D, 0),
    VPSHUFB(0x66, 2, 0x00, 0);

    /** The prefix, as the two bits that stand for it. */
    final int prefix;

    final int map;
    final int code;
    final int w;

    Opcode(int prefix, int map, int code, int w) {
        this.prefix = prefix == 0x00 ? 0 : prefix == 0x66 ? 1 : 2;
        this.map = map;
        this.code = code;
        this.w = w;
    }

    /** A VEX form ignores the bit, or wants 0, unless it is all that tells two instructions apart. */
    int wOfVex() {
        return this == VPSLLVQ || this == VPSRLVQ ? 1 : 0;
    }

    boolean stores() {
        return this == VMOVUPS_STORE || this == VMOVNTPS || this == VMOVQ_STORE;
    }

    /** With AVX-512, these write a mask register. */
    boolean compares() {
        return compareTo(VPCMPEQD) >= 0 && compareTo(VCMPPD) <= 0;
    }
}
