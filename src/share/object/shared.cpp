#include <lightwell/share/shared.hpp>

#include "share/object/handles.hpp"
#include "share/object/shared_object.hpp"

namespace lightwell {

const std::shared_ptr<share::SharedObject>& share::Handles::object(const Shared& shared) {
    if (shared.object_ == nullptr) {
        broken(Rule::object_closed, "a moved-from buffer or texture");
    }
    return shared.object_;
}

share::SharedObject& Shared::object() const {
    return *share::Handles::object(*this);
}

std::uint32_t Shared::gl_name() const {
    const bool is_current = object().context().is_current();
    const gl::Turn turn = is_current ? object().enter() : object().context().take_turn();
    object().require_open();
    if (object().is_mapped()) {
        share::broken(Rule::gl_use_while_mapped, object().label());
    }
    object().settle();
    return object().gl_name();
}

bool Shared::is_mapped() const {
    if (object().is_mapped() && object().context().is_current()) {
        object().context().catch_up();  // Another thread may have let the mapping go.
    }
    return object().is_mapped();
}

Route Shared::route() const {
    const gl::Turn turn = object().context().take_turn();
    return object().report().route;
}

RouteReport Shared::route_report() const {
    const gl::Turn turn = object().context().take_turn();
    return object().report();
}

void Shared::prepare(Stream stream) const {
    const gl::Turn turn = object().enter_unmapped(Rule::already_mapped);
    object().link_to(object().resolve(stream));
}

void Shared::refresh() const {
    object().refresh();
}

void Shared::close() const {
    object().close();
}

}  // namespace lightwell
