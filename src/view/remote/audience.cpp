#include "view/remote/audience.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"

namespace lightwell::view {

using namespace std::chrono_literals;

void Audience::wake_loop() {
    has_changed_ = true;
    changed_.notify_one();
}

std::optional<Audience::Id> Audience::join(std::function<void()> wake) {
    const std::scoped_lock lock(mutex_);
    if (clients_.size() >= protocol::most_clients) {
        return std::nullopt;
    }
    clients_.emplace(++last_id_, Client{std::move(wake)});
    ++size_;
    return last_id_;
}

void Audience::leave(Id id) {
    const std::scoped_lock lock(mutex_);
    const auto gone = clients_.extract(id);
    if (!gone) {
        return;
    }
    --size_;
    if (dragger_ == id) {
        for (InputEvent& release : std::exchange(releases_, {})) {
            news_.inputs.emplace_back(id, std::move(release));
        }
    }
    for (std::string& key : gone.mapped().held_keys) {
        news_.inputs.emplace_back(
            id, InputEvent{.action = std::nullopt, .key = std::move(key), .is_key_release = true});
    }
    const auto heir = std::max_element(clients_.begin(), clients_.end(), [](auto& a, auto& b) {
        return a.second.last_resized < b.second.last_resized;
    });
    if (heir == clients_.end()) {
        news_.has_emptied = true;
    } else if (heir->second.screen && heir->second.last_resized < gone.mapped().last_resized) {
        news_.screen = heir->second.screen;
    }
    wake_loop();
}

void Audience::queue_input(Id id, const InputEvent& event) {
    // A handler may keep the frame loop for any time.
    constexpr std::size_t most_waiting = 4096;
    constexpr std::size_t most_held_keys = 64;
    const auto is_its_release = [&](const InputEvent& each) { return each.button == event.button; };
    auto& inputs = news_.inputs;
    auto& held_keys = clients_.at(id).held_keys;
    if (event.action && !releases_.empty() && dragger_ != id) {
        // A link that breaks in the middle of a drag goes unnoticed for a minute.
        const bool insists =
            event.action == MouseAction::press || event.action == MouseAction::scroll;
        if (!insists || Clock::now() - clients_.at(dragger_).paced < 1s) {
            return;
        }
        for (InputEvent& release : std::exchange(releases_, {})) {
            inputs.emplace_back(dragger_, std::move(release));
        }
    }
    if (event.is_key_release) {
        if (std::erase(held_keys, event.key) == 0) {
            return;
        }
    } else if (event.action == MouseAction::release) {
        if (std::erase_if(releases_, is_its_release) == 0) {
            return;
        }
    } else if (event.action == MouseAction::move && !inputs.empty() &&
               inputs.back().second.action == MouseAction::move) {
        inputs.pop_back();
    } else if (inputs.size() >= most_waiting) {
        return;
    } else if (event.action == MouseAction::press) {
        std::erase_if(releases_, is_its_release);
        releases_.push_back({.action = MouseAction::release, .button = event.button});
        dragger_ = id;
    } else if (!event.action && held_keys.size() < most_held_keys) {
        std::erase(held_keys, event.key);
        held_keys.push_back(event.key);
    }
    for (InputEvent& release : releases_) {
        release.position = event.action && event.position ? event.position : release.position;
    }
    inputs.emplace_back(id, event);
}

void Audience::hear(Id id, std::string_view text) {
    // One picture can travel while the page decodes another.
    constexpr int most_room = 2;
    constexpr auto pace = Clock::duration(1s) / protocol::messages_a_second;
    const protocol::Message message = protocol::parse(text);
    const Clock::time_point now = Clock::now();
    const std::scoped_lock lock(mutex_);
    Client& client = clients_.at(id);
    if (client.paced - now > pace * protocol::longest_burst) {
        core::fail(ErrorKind::too_large, "the page is past the limit of {} messages a second",
                   protocol::messages_a_second);
    }
    client.paced = std::max(client.paced, now) + pace;
    ++client.heard;
    if (const auto* event = std::get_if<InputEvent>(&message)) {
        queue_input(id, *event);
    } else if (const auto* screen = std::get_if<protocol::Screen>(&message)) {
        news_.screen = client.screen = *screen;
        client.last_resized = now;
        latest_ = nullptr;
    } else if (std::holds_alternative<protocol::Save>(message)) {
        client.order = Order::placed;
    } else if (std::holds_alternative<protocol::Report>(message)) {
        client.wants_reports = true;
        client.wake();
    } else {
        client.room = std::min(client.room + 1, most_room);
        client.last_ready = now;
        client.wake();
    }
    wake_loop();
}

std::optional<Audience::Delivery> Audience::next(Id id) {
    const std::scoped_lock lock(mutex_);
    Client& client = clients_.at(id);
    SharedPicture picture = std::exchange(client.file, nullptr);
    if (!picture && client.wants_reports && status_ && !std::exchange(client.has_status, true)) {
        picture = status_;
    }
    if (!picture && client.room > 0 && latest_ && client.edition != edition_) {
        picture = latest_;
        client.edition = edition_;
        --client.room;
    }
    if (std::exchange(client.is_receiving, picture != nullptr) && client.is_ready()) {
        wake_loop();
    }
    if (!picture) {
        return std::nullopt;
    }
    return Delivery{protocol::header(*picture, client.shown), picture};
}

Audience::News Audience::take_news(std::chrono::duration<double> patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return has_changed_; });
    has_changed_ = false;
    for (auto& [id, client] : clients_) {
        client.taken = client.heard;
        // A page gets one file at a time.
        if (client.order != Order::none && !client.file) {
            client.order = Order::taken;
            news_.wants_file = true;
        }
    }
    return std::exchange(news_, {});
}

bool Audience::wants_picture() const {
    const std::scoped_lock lock(mutex_);
    return std::any_of(clients_.begin(), clients_.end(),
                       [](const auto& each) { return each.second.is_ready(); });
}

bool Audience::is_watching() const {
    const std::scoped_lock lock(mutex_);
    return std::any_of(clients_.begin(), clients_.end(), [](const auto& each) {
        return each.second.is_ready() || Clock::now() - each.second.last_ready < 1s;
    });
}

void Audience::publish(SharedPicture picture) {
    const std::scoped_lock lock(mutex_);
    latest_ = std::move(picture);
    if (!latest_) {
        return;
    }
    ++edition_;
    for (auto& [id, client] : clients_) {
        client.shown = client.taken;
        if (client.is_ready()) {
            client.wake();
        }
    }
}

bool Audience::is_link_full() const {
    const std::scoped_lock lock(mutex_);
    const auto any = [&](const auto& test) {
        return std::any_of(clients_.begin(), clients_.end(),
                           [&](const auto& each) { return test(each.second); });
    };
    return any([](const Client& client) { return client.wants_reports; }) &&
           !any([](const Client& client) { return client.is_ready(); });
}

void Audience::report(std::string status) {
    const std::scoped_lock lock(mutex_);
    if (status_ && status_->title == status) {
        return;
    }
    status_ = std::make_shared<const protocol::Picture>(
        protocol::Picture{protocol::Picture::Kind::status, std::move(status), {}});
    for (auto& [id, client] : clients_) {
        client.has_status = false;
        if (client.wants_reports) {
            client.wake();
        }
    }
}

void Audience::order_file(Id id) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = clients_.find(id); found != clients_.end()) {
        found->second.order = Order::placed;
    }
}

void Audience::deliver_file(const SharedPicture& file) {
    const std::scoped_lock lock(mutex_);
    for (auto& [id, client] : clients_) {
        if (client.order == Order::taken) {
            client.order = Order::none;
            client.file = file;
            client.wake();
        }
    }
}

}  // namespace lightwell::view
