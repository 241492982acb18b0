#include "tensor/message.h"

namespace stridewise::internal {

class MessageWriter {
 public:
  MessageWriter(char* buffer, size_t buffer_bytes)
      : next_(buffer), last_(buffer + buffer_bytes - 1) {
    *next_ = '\0';
  }

  const char* end() const { return next_; }

  void piece(const Piece& piece) {
    switch (piece.kind_) {
      case Piece::Kind::Text:
        return text(static_cast<const char*>(piece.pointer_));
      case Piece::Kind::Number:
        return number(piece.number_);
      case Piece::Kind::Argument:
        return name(*static_cast<const Name*>(piece.pointer_));
      case Piece::Kind::Defect:
        return defect(*static_cast<const Defect*>(piece.pointer_));
      case Piece::Kind::Ints:
        return list(*static_cast<const IntArrayRef*>(piece.pointer_));
      case Piece::Kind::Sizes:
        return list(*static_cast<const ArrayRef<SizesType>*>(piece.pointer_));
      case Piece::Kind::DimOrder:
        return list(*static_cast<const ArrayRef<DimOrderType>*>(piece.pointer_));
    }
  }

 private:
  // Two abridged lists and a rule fit in a context's buffer.
  static constexpr std::ptrdiff_t kListBytes = 48;

  void text(const char* text) {
    while (*text != '\0' && next_ != last_) *next_++ = *text++;
    *next_ = '\0';
  }

  void number(int64_t value) {
    char digits[sizeof "-9223372036854775808"] = {};
    char* first = digits + sizeof digits - 1;
    // Digit by digit from the signed value, since INT64_MIN cannot be negated.
    int64_t rest = value;
    do {
      const int64_t digit = rest % 10;
      *--first = static_cast<char>('0' + (digit < 0 ? -digit : digit));
      rest /= 10;
    } while (rest != 0);
    if (value < 0) *--first = '-';
    text(first);
  }

  void name(const Name& name) {
    text(name.name);
    if (name.entry == Name::kWhole) return;
    text("[");
    number(static_cast<int64_t>(name.entry));
    text("]");
  }

  void defect(const Defect& defect) {
    text(defect.rule);
    text(" (it is ");
    number(defect.value);
    text(")");
  }

  template <typename T>
  void list(ArrayRef<T> entries) {
    const char* const start = next_;
    text("[");
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i > 0) text(",");
      if (next_ - start > kListBytes) {
        text("...");
        break;
      }
      number(entries[i]);
    }
    text("]");
  }

  char* next_;
  char* last_;
};

size_t write_message(char* buffer, size_t buffer_bytes, std::initializer_list<Piece> pieces) {
  MessageWriter writer(buffer, buffer_bytes);
  for (const Piece& piece : pieces) writer.piece(piece);
  return static_cast<size_t>(writer.end() - buffer);
}

}  // namespace stridewise::internal
