/** The SSA form of scalar and vector code, with its builders and its verifier. */
package dev.lanewise.core.ir;
