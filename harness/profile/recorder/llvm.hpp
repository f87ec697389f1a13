// The part of LLVM's stable C interface that the recorder uses. Oclgrind has already loaded these
// functions, so declaring them here spares students LLVM's headers.
#pragma once

#include <string>

using Value = const void *;
using Block = const void *;
using Type = const void *;

enum Opcode {
    RETURN = 1,
    BRANCH = 2,
    ADD = 8,
    FLOAT_ADD = 9,
    SUBTRACT = 10,
    FLOAT_SUBTRACT = 11,
    FLOAT_MULTIPLY = 13,
    UNSIGNED_DIVIDE = 14,
    SIGNED_DIVIDE = 15,
    UNSIGNED_REMAINDER = 17,
    SIGNED_REMAINDER = 18,
    AND = 23,
    OR = 24,
    ALLOCATE = 26,
    LOAD = 27,
    STORE = 28,
    ELEMENT_ADDRESS = 29,
    TRUNCATE = 30,
    ZERO_EXTEND = 31,
    SIGN_EXTEND = 32,
    BIT_CAST = 41,
    COMPARE = 42,
    PHI = 44,
    CALL = 45,
    SELECT = 46,
};

enum TypeKind {
    FLOAT_TYPE = 2,
    VECTOR_TYPE = 13
};

extern "C" {
int LLVMGetInstructionOpcode(Value);
int LLVMGetNumOperands(Value);
Value LLVMGetOperand(Value, unsigned);
Value LLVMGetCalledValue(Value);
unsigned LLVMGetAlignment(Value);
unsigned LLVMGetDebugLocLine(Value);
const char *LLVMGetValueName2(Value, size_t *);
const void *LLVMGetFirstUse(Value);
Value LLVMGetUser(const void *);
Value LLVMIsAInstruction(Value);
Value LLVMIsAArgument(Value);
Value LLVMIsAConstantExpr(Value);
Value LLVMIsAConstantInt(Value);
Value LLVMIsAGlobalVariable(Value);
Value LLVMIsAFunction(Value);
Value LLVMIsAMDNode(Value);
unsigned long long LLVMConstIntGetZExtValue(Value);
unsigned LLVMCountParams(Value);
Value LLVMGetParam(Value, unsigned);
unsigned LLVMCountBasicBlocks(Value);
Block LLVMGetEntryBasicBlock(Value);
Block LLVMGetInstructionParent(Value);
Value LLVMGetBasicBlockParent(Block);
Value LLVMGetFirstInstruction(Block);
Value LLVMGetBasicBlockTerminator(Block);
unsigned LLVMGetNumSuccessors(Value);
Block LLVMGetSuccessor(Value, unsigned);
Block LLVMGetIncomingBlock(Value, unsigned);
Type LLVMTypeOf(Value);
int LLVMGetTypeKind(Type);
Type LLVMGetElementType(Type);
unsigned LLVMGetPointerAddressSpace(Type);
const void *LLVMGetTypeContext(Type);
unsigned LLVMGetMDKindIDInContext(const void *, const char *, unsigned);
Value LLVMGetMetadata(Value, unsigned);
const char *LLVMGetMDString(Value, unsigned *);
}

inline Value operand_of(Value value, int index)
{
    return LLVMGetOperand(value, unsigned(index));
}

inline std::string name_of(Value value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return {name, length};
}

inline bool starts(const std::string &text, const char *prefix)
{
    return text.rfind(prefix, 0) == 0;
}
